# Every parameter, at its default. Copy this file and pass it as params_file:=FILE.
# The /** makes it hold in any namespace.

/**/camera_node:
  ros__parameters:
    autostart: true                 # false leaves the transitions to a lifecycle manager

    device: ""                      # a camera to open: 0, /dev/video2 or rtsp://...; empty listens to `image`
    width: 0                        # what to ask of that device; 0 takes its default
    height: 0
    fps: 0.0
    frame_id: camera_optical_frame  # of that device; a topic's images name their own
    fixed_frame: ""                 # such as odom; the camera's pose then comes from tf, not from roll and pitch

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
    model: ""                       # used only until the spotter node has sent its own

/**/spotter_node:
  ros__parameters:
    autostart: true
    model: ""                       # empty is the shipped model
    model_folder: ~/.ros/gesture_spotting  # the only folder that the services touch

    # These can be changed while running.
    min_confidence: 0.5             # higher gives fewer false events, and more misses
    disabled: [""]                  # such as [run, jump]; ROS cannot read an empty list
    max_range: 10.0                 # metres beyond which commands are ignored
    max_facing: 120.0               # nor are they taken from a person turned more degrees than this

/**/commander_node:                 # runs only with commander:=nav2, twist or twist_stamped
  ros__parameters:
    autostart: true
    output: nav2
    action: navigate_to_pose        # Nav2's action, whose goals a stop cancels
    fixed_frame: odom               # the frame of the goals
    base_frame: base_link

    polite_distance: 1.2            # metres; no goal is nearer to the operator
    max_goal_distance: 10.0         # metres from the robot
    absence_timeout: 30.0           # seconds out of view after which the operator loses control
    heartbeat_timeout: 1.0          # seconds without a frame after which the robot is held

    # For cmd_vel only.
    max_speed: 0.3                  # metres a second
    max_turn_rate: 0.6              # radians a second
    drive_timeout: 60.0             # seconds after which a goal is given up
