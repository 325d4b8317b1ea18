# Where the camera's level axes are in a frame that stands still, and whose z is up.

string fixed_frame  # its name in tf; empty if the pose was estimated from the images, and so drifts
geometry_msgs/Pose pose
