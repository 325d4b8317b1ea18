# For building against ROS from wheels, whose exported targets name Python include folders that exist only
# where the wheels were built. `make setup` passes this file as CMAKE_PROJECT_INCLUDE.
function(forget_foreign_python_includes)
  get_directory_property(imported IMPORTED_TARGETS)
  foreach(target IN LISTS imported)
    if(target MATCHES "__rosidl_generator_py$")
      set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")
    endif()
  endforeach()
endfunction()

cmake_language(DEFER CALL forget_foreign_python_includes)
