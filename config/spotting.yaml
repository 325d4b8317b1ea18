# Every parameter, at its default. Copy this file and pass it as params_file:=FILE.
# The /** makes it hold in any namespace.

/**/camera_node:
  ros__parameters:
    autostart: true                 # false leaves the transitions to a lifecycle manager

    device: ""                      # a camera to open, such as 0 or /dev/video2; empty listens to `image`
    frame_id: camera_optical_frame  # of that device; a topic's images name their own

    mirrored: false                 # some webcams flip left and right
    roll: 0.0                       # degrees clockwise, seen from behind the camera; 90 or -90 on its side
    pitch: 0.0                      # degrees that it looks down
    field_of_view: 60.0             # degrees across the longer side; used only without camera_info

    max_people: 4
    rate: 15.0                      # images processed a second, at most
    hands: true                     # locate the fingers of a lifted hand
    backend: openvino               # or mediapipe, if that extra is installed
    inference_device: CPU           # any OpenVINO device
    threads: 1
    weights: ""                     # a folder that `gesture-spotting fetch-weights` filled; empty is its cache

/**/feature_node:
  ros__parameters:
    autostart: true
    model: ""                       # the same file as the spotter's; empty is the shipped model

/**/spotter_node:
  ros__parameters:
    autostart: true
    model: ""
    model_folder: ~/.ros/gesture_spotting  # the only folder that `teach` and `load_model` touch

    # These can be changed while running.
    min_confidence: 0.5             # higher gives fewer false events, and more misses
    disabled: [""]                  # such as [run, jump]; ROS cannot read an empty list
    max_range: 10.0                 # metres beyond which commands are ignored
    max_facing: 120.0               # nor are they taken from a person turned more degrees than this
