"""Getting the box onto a network, and phones onto the box, by QR codes held under the camera."""
