add_definitions(-march=nehalem)
library(own_directory)
