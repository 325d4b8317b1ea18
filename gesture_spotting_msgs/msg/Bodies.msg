# Everybody in one image.

std_msgs/Header header          # the image's stamp and frame; joints are in that frame
geometry_msgs/Quaternion level  # turns vectors of that frame into level axes: x away from the camera, y left, z up
string[] joint_names            # left and right are the person's own
Body[] bodies

# Later fields go at the end, and are empty by default, so that earlier recordings can still be read.
CameraPose[<=1] camera          # empty if the camera is taken to stand still
int32[] motionless              # ids of those who have not yet moved by themselves, as a poster never does
