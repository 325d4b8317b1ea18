# A gesture that a person is in the middle of, or still holding.

int32 person
string label
builtin_interfaces/Time start
bool reported       # its Gesture has been sent; until then it is only a candidate
float64 confidence
