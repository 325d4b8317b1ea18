# The angles and codewords of everybody in one image.

std_msgs/Header header
geometry_msgs/Quaternion level  # as in Bodies
string codebook                 # fingerprint of the codebook that the codewords come from
PersonFeatures[] people
CameraPose[<=1] camera          # as in Bodies
