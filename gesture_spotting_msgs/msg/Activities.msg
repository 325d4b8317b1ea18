# Sent for every frame, even when empty, so silence means that the pipeline has stopped.

std_msgs/Header header
Activity[] activities
int32[] people  # the id of everybody in view
