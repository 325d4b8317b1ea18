"""Network cameras, played by small HTTP and RTSP servers on loopback that ask for a password."""

import base64
import io
import itertools
import signal
import socketserver
import struct
import subprocess
import sys
import threading
import time
import traceback
from contextlib import suppress

import av
import cv2
import numpy as np
import pytest

from gesture_spotting import GestureSpottingError, read_poses
from gesture_spotting.cli.main import main
from gesture_spotting.io.addresses import source_path
from gesture_spotting.io.imaging import video
from gesture_spotting.io.imaging.camera import Camera

LOGIN = "admin:s3cret"
FRAMES = 40  # of each connection, after which the server hangs up


def picture(connection):
    """Each connection's images are brighter than those of the last."""
    return np.full((48, 64, 3), min(50 * connection, 250), np.uint8)


def h264_units(image):
    with av.open(data := io.BytesIO(), "w", format="h264") as file:
        stream = file.add_stream("h264", 50, {"preset": "ultrafast"})
        stream.cctx.height, stream.cctx.width = image.shape[:2]
        file.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")) + stream.encode())
    return [unit.rstrip(b"\0") for unit in data.getvalue().split(b"\0\0\1")[1:]]


class NetworkCamera(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(OSError):
            while request := [line.decode().strip() for line in itertools.takewhile(bytes.strip, self.rfile)]:
                if not self.answer(*request[0].split(), dict(line.split(": ", 1) for line in request[1:])):
                    return

    def answer(self, method, _, protocol, headers):
        """Whether to wait for another request."""

        def reply(status, *lines, body=""):
            lines = [f"{protocol} {status}", f"CSeq: {headers.get('CSeq', 0)}", *lines, "", body]
            self.wfile.write("\r\n".join(lines).encode())

        if headers.get("Authorization") != f"Basic {base64.b64encode(LOGIN.encode()).decode()}":
            reply("401 Unauthorized", 'WWW-Authenticate: Basic realm="camera"', "Content-Length: 0")
        elif method == "GET":
            reply("200 OK", "Content-Type: multipart/x-mixed-replace; boundary=frame")
            return self.play(self.jpeg_part)
        elif method == "DESCRIBE":
            offer = "v=0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\n"
            reply("200 OK", "Content-Type: application/sdp", f"Content-Length: {len(offer)}", body=offer)
        else:
            reply("200 OK", "Session: 1", "Transport: RTP/AVP/TCP;unicast;interleaved=0-1")
        return self.play(self.rtp_packets) if method == "PLAY" else True

    def play(self, encoded):
        image = picture(next(self.server.connections))
        for index in range(FRAMES):
            self.wfile.write(encoded(image, index))
            time.sleep(0.02)
        self.server.hang_up.wait(30)

    def jpeg_part(self, image, _):
        data = cv2.imencode(".jpg", image)[1].tobytes()
        return b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(data), data)

    def rtp_packets(self, image, index):
        units = h264_units(image)
        return b"".join(
            struct.pack(">cBHBBHII", b"$", 0, 12 + len(unit), 0x80, 96, index * len(units) + n, index * 1800, 1) + unit
            for n, unit in enumerate(units)
        )


@pytest.fixture(params=["http", "rtsp"])
def server(request):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), NetworkCamera) as server:
        server.connections, server.hang_up = itertools.count(1), threading.Event()
        server.address = f"{request.param}://127.0.0.1:{server.server_address[1]}/live"
        server.url = server.address.replace("://", f"://{LOGIN}@")
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.hang_up.set()
        server.shutdown()


@pytest.mark.parametrize("stalls", [False, True], ids=["hangs up", "stalls"])
def test_a_stream_that_drops_is_opened_again(server, caplog, capfd, monkeypatch, stalls):
    caplog.set_level("INFO")
    monkeypatch.setattr(video, "TIMEOUT", 2.0)
    if not stalls:
        server.hang_up.set()
    camera = Camera(server.url, wait=True)
    deadline = threading.Timer(60, camera.close)
    deadline.start()
    images = iter(camera)
    first = next(images)
    later = next(stamped for stamped in images if stamped.image().mean() > first.image().mean() + 25)
    images.close()
    deadline.cancel()
    assert (later.image().shape, later.time > first.time, camera.mode[:5]) == ((48, 64, 3), True, "64x48")
    assert f"the camera {server.address} has stopped" in caplog.text
    assert "s3cret" not in caplog.text + capfd.readouterr().err


def test_a_wrong_password_is_named_and_not_shown(server):
    with pytest.raises(GestureSpottingError, match=f"{server.address} gives no images.*401") as caught:
        next(read_poses(server.url.replace("@", "2@")))
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))


def test_extract_keeps_what_a_stream_showed_until_ctrl_c(server, tmp_path):
    server.hang_up.set()
    command = [sys.executable, "-m", "gesture_spotting", "extract", server.url, "-o", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        while not list(tmp_path.iterdir()) and run.poll() is None:
            time.sleep(0.05)
        run.send_signal(signal.SIGINT)
        errors = run.communicate()[1]
    assert (run.returncode, "s3cret" in errors) == (0, False)
    assert list(read_poses(tmp_path / "live.csv.gz"))


def test_the_command_line_takes_a_url(server, capsys):
    server.hang_up.set()
    with pytest.raises(SystemExit):
        main(["spot", server.url.replace("@", "2@")])
    out, errors = capsys.readouterr()
    assert f"{server.address} gives no images" in errors
    assert "s3cret" not in out + errors


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://admin:s3cret@cam.example:554/a", "rtsp://cam.example:554/a"),
        ("RTSP://admin:p@s/s?3cret@cam.example/a.mp4", "RTSP://cam.example/a.mp4"),
        ("https://cam.example/video.cgi?user=admin&pwd=s3cret", "https://cam.example/video.cgi"),
        ("rtsp://cam.example/user=admin_password=s3cret_channel=1", "rtsp://cam.example/user=admin_"),
    ],
)
def test_an_address_shows_no_password_wherever_it_is_used(url, shown):
    address = source_path(url)
    assert (str(address), address.url) == (shown, url)
    assert "3cret" not in f"{address!r} {address.name} {address.parent} {address.absolute()} {address.parts}"
