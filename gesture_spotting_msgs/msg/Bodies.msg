# Everybody in one image.

std_msgs/Header header          # the image's stamp and frame; joints are in that frame
geometry_msgs/Quaternion level  # turns vectors of that frame into level axes: x away from the camera, y left, z up
string[] joint_names            # left and right are the person's own
Body[] bodies
