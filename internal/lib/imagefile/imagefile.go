// Package imagefile makes an uploaded image safe to store and to show.
package imagefile

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"runtime/debug"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // It lets image.Decode read WebP.

	"github.com/parley/parley/internal/domain"
)

// The bounds on what is decoded.
const (
	maxPixels = 60_000_000
	// maxMemory admits a photo of 50 million pixels, and a progressive one or a screenshot of 12 million.
	maxMemory   = 96 << 20
	jpegQuality = 85
)

var (
	errUnknown  = domain.Invalid("image", "must be a JPEG, PNG, GIF or WebP file")
	errDamaged  = domain.Invalid("image", "is damaged or cut short, or is an animated WebP")
	errTooLarge = domain.Invalid("image", "has too many pixels: make it smaller first")
	errTooLong  = domain.Invalid("image", "is an animation of more than 2.5 MB")
)

// File is an image as it is stored.
type File struct {
	Bytes         []byte
	Extension     string
	Width, Height int
}

// Clean decodes a file, whatever it is called, and encodes it again: upright, no larger than a page needs, and without
// its metadata. It takes up to maxMemory, so callers must bound how many run at once.
func Clean(data []byte) (File, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if format == "" {
		return File{}, errUnknown
	}
	if err != nil || config.Width < 1 || config.Height < 1 {
		return File{}, errDamaged
	}
	if int64(config.Width)*int64(config.Height) > maxPixels {
		return File{}, errTooLarge
	}
	memory, ok := memoryFor(data, format, config)
	if !ok {
		return File{}, errDamaged
	}
	if memory > maxMemory {
		return File{}, errTooLarge
	}
	if memory > maxMemory/4 {
		// A collection alone is not enough. The next image needs its memory in one piece, and if anything has settled in
		// what this one leaves, the process would hold both.
		defer debug.FreeOSMemory()
	}
	if format == "gif" && scaleFor(config.Width, config.Height) == 1 {
		return cleanAnimation(data, config)
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil || decoded.Bounds().Empty() {
		return File{}, errDamaged
	}
	_, isPhoto := decoded.(*image.YCbCr)
	return encode(fit(decoded, orientationOf(data, format)), isPhoto || format == "jpeg")
}

// cleanAnimation keeps the frames as they are.
func cleanAnimation(data []byte, config image.Config) (File, error) {
	animation, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil {
		return File{}, errDamaged
	}
	var out bytes.Buffer
	if err := gif.EncodeAll(&out, animation); err != nil {
		return File{}, errDamaged
	}
	if out.Len() > domain.MaxImageSize {
		return File{}, errTooLong
	}
	return File{Bytes: out.Bytes(), Extension: "gif", Width: config.Width, Height: config.Height}, nil
}

// encode keeps the sharp edges and the transparency of what is no photo, unless that takes too many bytes.
func encode(picture *image.RGBA, isPhoto bool) (File, error) {
	var out bytes.Buffer
	file := File{Extension: "png", Width: picture.Rect.Dx(), Height: picture.Rect.Dy()}
	if !isPhoto {
		if err := png.Encode(&out, picture); err != nil || out.Len() <= domain.MaxImageSize {
			file.Bytes = out.Bytes()
			return file, err
		}
		picture = onWhite(picture)
	}
	file.Extension = "jpg"
	// Noise may need a lower quality to fit.
	for quality := jpegQuality; quality > 0; quality -= 30 {
		out.Reset()
		if err := jpeg.Encode(&out, picture, &jpeg.Options{Quality: quality}); err != nil || out.Len() <= domain.MaxImageSize {
			file.Bytes = out.Bytes()
			return file, err
		}
	}
	return File{}, errTooLarge
}

func onWhite(picture *image.RGBA) *image.RGBA {
	flat := image.NewRGBA(picture.Rect)
	draw.Draw(flat, flat.Rect, image.NewUniform(color.White), image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, picture, image.Point{}, draw.Over)
	return flat
}
