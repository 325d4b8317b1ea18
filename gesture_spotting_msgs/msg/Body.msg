# One person at one time. The arrays follow Bodies.joint_names.

int32 person          # stays the same for as long as the person is tracked
float64[] joints      # x, y, z of each joint in metres; NaN where it was not located
float64[] visibility  # of each joint, from 0 to 1
float32[] pixels      # column and row of each joint; empty if the pose came from no image
