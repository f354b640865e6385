package main

import (
	"bytes"
	"image"
	"image/png"
)

// pixel is a PNG of one black dot.
var pixel = func() []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 1, 1))) // a buffer takes every write
	return file.Bytes()
}()

// silence is a WAV of two quiet samples: 8 bits, mono, at 8 kHz.
var silence = []byte("RIFF\x26\x00\x00\x00WAVE" +
	"fmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x40\x1f\x00\x00\x01\x00\x08\x00" +
	"data\x02\x00\x00\x00\x80\x80")
