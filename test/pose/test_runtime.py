import cv2
import numpy as np

from gesture_spotting.pose import PoseSettings
from gesture_spotting.pose.networks import weights
from gesture_spotting.pose.networks.runtime import InferenceSession, import_openvino

WORLD = 4


def test_world_landmarks_are_within_two_centimetres_of_the_whole_network_in_32_bits(portrait):
    square = cv2.resize(cv2.copyMakeBorder(portrait, 150, 750, 494, 494, cv2.BORDER_REPLICATE), (256, 256))
    core = import_openvino().Core()
    whole = core.compile_model(weights.LANDMARKS.path(None), "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    exact = whole(square[None, :, :, ::-1] / np.float32(255))[WORLD]
    _, ours = InferenceSession(weights.LANDMARKS, PoseSettings(), outputs=(1, WORLD))(square)
    assert np.linalg.norm((ours - exact).reshape(-1, 3), axis=1).mean() < 0.02


def test_the_heads_keep_32_bits_on_any_device():
    session = InferenceSession(weights.HAND, PoseSettings(device="AUTO"), outputs=(0,))
    heads = session._heads.get_compiled_model()
    assert heads.get_property("INFERENCE_PRECISION_HINT") == import_openvino().Type.f32
    assert np.isfinite(session(np.zeros((224, 224, 3), np.uint8))).all()
