# One performance of a gesture, sent once.

std_msgs/Header header           # of the newest image seen at the decision; vectors are in its frame
int32 person
string label
builtin_interfaces/Time start
builtin_interfaces/Time end
float64 confidence               # the probability that the event is right
geometry_msgs/Point position     # of the person, in metres
geometry_msgs/Vector3 direction  # unit vector along the arm that made the gesture
