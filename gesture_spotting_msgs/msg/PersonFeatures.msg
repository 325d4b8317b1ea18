# One person's features at the ticks of the model's clock since the previous image. NaN is unknown.

int32 person
float64[] times               # of each tick in seconds, on the header's clock; there may be none
uint32 angle_count
float32[] angles              # angle_count values a tick
uint32 codeword_count
float32[] codewords           # codeword_count values a tick
geometry_msgs/Point position  # in metres
geometry_msgs/Vector3[2] arms # unit vectors along the left and the right arm
float64 facing                # radians; 0 is toward the camera
geometry_msgs/Point[2] shoulders  # left and right
geometry_msgs/Point[2] wrists
float64 floor                 # its height under their feet, in metres along the level z axis
bool has_moved true           # false for those whom Bodies lists as motionless
