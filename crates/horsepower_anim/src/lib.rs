//! glTF import, and SIMD pose and skinning kernels for crowds.
