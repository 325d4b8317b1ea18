cmake_minimum_required(VERSION 3.16)
project(gesture_spotting_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(std_msgs REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME}
  msg/Activities.msg
  msg/Activity.msg
  msg/Bodies.msg
  msg/Body.msg
  msg/CameraPose.msg
  msg/Features.msg
  msg/Gesture.msg
  msg/ModelChange.msg
  msg/PersonFeatures.msg
  msg/Rejection.msg
  srv/Ignore.srv
  srv/LoadModel.srv
  srv/Teach.srv
  DEPENDENCIES builtin_interfaces geometry_msgs std_msgs
)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
