# shellcheck shell=bash
# Source this in bash or zsh, as you would CANN's: builds then find ascsim in its place.
ASCEND_HOME_PATH=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]:-$0}")" && pwd)
export ASCEND_HOME_PATH
export ASCEND_TOOLKIT_HOME=$ASCEND_HOME_PATH ASCEND_INSTALL_PATH=$ASCEND_HOME_PATH
export PATH=$ASCEND_HOME_PATH/bin:$PATH
export LD_LIBRARY_PATH=$ASCEND_HOME_PATH/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export CMAKE_PREFIX_PATH=${ASCEND_HOME_PATH%/*}${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
