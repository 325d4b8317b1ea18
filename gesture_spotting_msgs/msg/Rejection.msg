# A candidate that was not reported. It explains a miss; do not act on it.

std_msgs/Header header  # of the newest image seen at the decision
int32 person
string label
builtin_interfaces/Time start
builtin_interfaces/Time end
float64 confidence
string rejected         # the reason, such as "confidence" or "range"
