"""Draws a phone that shows a QR code into a picture of the tray."""

import cv2
import numpy as np
import segno


def with_phone(image, text, width_px=190, angle_deg=15, centre=None, blur_px=0.8, overexposure=1.0):
    """`width_px` is the code's. The screen is `overexposure` times as bright as the camera can take."""
    modules = np.array(segno.make_qr(text).matrix, np.float32)
    face = np.full((1600, 820), 15, np.float32)
    face[40:-40, 30:-30] = 255
    face[500:1100, 110:710] = cv2.resize(255 - 255 * modules, (600, 600), interpolation=cv2.INTER_NEAREST)
    face = cv2.resize(face, None, fx=width_px / 600, fy=width_px / 600, interpolation=cv2.INTER_AREA)
    size, middle = image.shape[1::-1], np.array(face.shape[::-1]) / 2
    placing = cv2.getRotationMatrix2D(middle.tolist(), angle_deg, 1)
    placing[:, 2] += (np.array(size) / 2 if centre is None else centre) - middle
    cover = cv2.warpAffine(np.ones_like(face), placing, size)[..., None]
    light = cv2.GaussianBlur(cv2.warpAffine(face, placing, size), (0, 0), blur_px) * overexposure
    return (image * (1 - cover) + light.clip(0, 255)[..., None] * cover).astype(np.uint8)
