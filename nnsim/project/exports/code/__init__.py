"""A model as a program: NumPy, PyTorch or ONNX."""
