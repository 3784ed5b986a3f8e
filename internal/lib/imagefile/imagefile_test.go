package imagefile

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/domain"
)

var red = color.RGBA{R: 255, A: 255}

// marked is white, with a red quarter at the top left.
func marked(width, height int) *image.RGBA {
	picture := onWhite(image.NewRGBA(image.Rect(0, 0, width, height)))
	for y := range height / 2 {
		for x := range width / 2 {
			picture.SetRGBA(x, y, red)
		}
	}
	return picture
}

func asPNG(tb testing.TB, picture image.Image) []byte {
	var out bytes.Buffer
	require.NoError(tb, png.Encode(&out, picture))
	return out.Bytes()
}

// photo has an orientation and a comment in its metadata.
func photo(tb testing.TB, picture image.Image, held byte) []byte {
	var out bytes.Buffer
	require.NoError(tb, jpeg.Encode(&out, picture, nil))
	exif := "\xFF\xE1\x00\x22Exif\x00\x00MM\x00\x2A\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(held) + "\x00\x00\x00\x00\x00\x00"
	return slices.Insert(out.Bytes(), 2, []byte(exif+"\xFF\xFE\x00\x09my home")...)
}

func animation(tb testing.TB, frames, side int) []byte {
	frame := image.NewPaletted(image.Rect(0, 0, side, side), color.Palette{red, color.White})
	var out bytes.Buffer
	require.NoError(tb, gif.EncodeAll(&out, &gif.GIF{Image: slices.Repeat([]*image.Paletted{frame}, frames), Delay: make([]int, frames)}))
	return out.Bytes()
}

// onePixel is a lossless WebP.
var onePixel, _ = base64.StdEncoding.DecodeString("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==")

func TestAPhotoIsTurnedUprightAndLosesItsMetadata(t *testing.T) {
	// Where the stored top left corner is seen, as in the EXIF standard's table.
	corners := map[byte]image.Point{1: {0, 0}, 2: {1, 0}, 3: {1, 1}, 4: {0, 1}, 5: {0, 0}, 6: {1, 0}, 7: {1, 1}, 8: {0, 1}, 9: {0, 0}}
	for held, corner := range corners {
		file, err := Clean(photo(t, marked(64, 32), held))
		require.NoError(t, err)
		want := image.Pt(64, 32)
		if held >= 5 && held <= 8 {
			want = image.Pt(32, 64)
		}
		assert.Equal(t, want, image.Pt(file.Width, file.Height), held)
		assert.NotContains(t, string(file.Bytes), "Exif")
		assert.NotContains(t, string(file.Bytes), "my home")
		shown, err := jpeg.Decode(bytes.NewReader(file.Bytes))
		require.NoError(t, err)
		for _, at := range []image.Point{{0, 0}, {0, 1}, {1, 0}, {1, 1}} {
			_, green, _, _ := shown.At(at.X*(file.Width-1), at.Y*(file.Height-1)).RGBA()
			assert.Equal(t, at == corner, green < 0x8000, "orientation %d at %v", held, at)
		}
	}
}

func TestWhatIsStored(t *testing.T) {
	noise := image.NewNRGBA(image.Rect(0, 0, 900, 900))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	for name, c := range map[string]struct {
		data []byte
		want File
	}{
		"a screenshot":          {asPNG(t, marked(300, 200)), File{Extension: "png", Width: 300, Height: 200}},
		"a wide photo":          {photo(t, marked(4096, 64), 1), File{Extension: "jpg", Width: 2048, Height: 32}},
		"one that is then tall": {photo(t, marked(4096, 64), 6), File{Extension: "jpg", Width: 64, Height: 4096}},
		"a line":                {asPNG(t, marked(9000, 1)), File{Extension: "png", Width: 2048, Height: 1}},
		"a PNG that is large":   {asPNG(t, noise), File{Extension: "jpg", Width: 900, Height: 900}},
		"an animation":          {animation(t, 3, 10), File{Extension: "gif", Width: 10, Height: 10}},
		"a WebP":                {onePixel, File{Extension: "png", Width: 1, Height: 1}},
		"a page after an image": {append(asPNG(t, marked(2, 2)), "<script>"...), File{Extension: "png", Width: 2, Height: 2}},
	} {
		file, err := Clean(c.data)
		require.NoError(t, err, name)
		assert.NotContains(t, string(file.Bytes), "<script>")
		assert.LessOrEqual(t, len(file.Bytes), domain.MaxImageSize)
		file.Bytes = nil
		assert.Equal(t, c.want, file, name)
	}
	file, _ := Clean(animation(t, 3, 10))
	kept, err := gif.DecodeAll(bytes.NewReader(file.Bytes))
	require.NoError(t, err)
	assert.Len(t, kept.Image, 3)
}

func declaringPNG(tb testing.TB, side uint32) []byte {
	data := asPNG(tb, marked(2, 2))
	binary.BigEndian.PutUint32(data[16:], side)
	binary.BigEndian.PutUint32(data[20:], side)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return data
}

func declaringJPEG(tb testing.TB, marker byte, side uint16) []byte {
	data := photo(tb, marked(2, 2), 1)
	frame := bytes.Index(data, []byte{0xFF, 0xC0})
	data[frame+1] = marker
	binary.BigEndian.PutUint16(data[frame+5:], side)
	binary.BigEndian.PutUint16(data[frame+7:], side)
	return data
}

// repeatingFrame is an animation whose frames have a million pixels each. Only one is encoded, which is quicker.
func repeatingFrame(tb testing.TB, frames int) []byte {
	data := animation(tb, 1, 1000)
	trailer := len(data) - 1
	frame := data[bytes.IndexByte(data, 0x2C):trailer]
	return slices.Insert(data, trailer, bytes.Repeat(frame, frames-1)...)
}

func TestWhatIsRefusedTakesLittleMemory(t *testing.T) {
	small := photo(t, marked(64, 64), 1)
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"nothing":                        {nil, errUnknown},
		"SVG":                            {[]byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`), errUnknown},
		"half a photo":                   {small[:len(small)-50], errDamaged},
		"half an animation":              {repeatingFrame(t, 1)[:40], errDamaged},
		"100 million pixels":             {declaringPNG(t, 10_000), errTooLarge},
		"36 million, in four bytes":      {declaringPNG(t, 6000), errTooLarge},
		"25 million, progressive":        {declaringJPEG(t, 0xC2, 5000), errTooLarge},
		"200 frames of a million pixels": {repeatingFrame(t, 200), errTooLarge},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Clean(c.data)
		runtime.ReadMemStats(&after)
		assert.Equal(t, c.want, err, name)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20), name)
	}
}

func TestALargeImageGivesItsMemoryBack(t *testing.T) {
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"a PNG that is cut short":   {declaringPNG(t, 5000), errDamaged},
		"a photo that is cut short": {declaringJPEG(t, 0xC0, 7000), errDamaged},
		"an animation":              {repeatingFrame(t, 26), nil},
	} {
		debug.FreeOSMemory()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Clean(c.data)
		runtime.ReadMemStats(&after)
		assert.Equal(t, c.want, err, name)
		assert.Greater(t, after.TotalAlloc-before.TotalAlloc, uint64(maxMemory/4), name)
		assert.Less(t, after.HeapSys-after.HeapReleased, before.HeapSys-before.HeapReleased+maxMemory/8, name)
	}
}

// FuzzClean checks the walks of JPEG and GIF against the decoders: a file that they admit takes no more than they said.
func FuzzClean(f *testing.F) {
	for _, seed := range [][]byte{photo(f, marked(16, 8), 6), declaringJPEG(f, 0xC2, 8), asPNG(f, marked(4, 4)), animation(f, 2, 4), onePixel} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		config, format, err := image.DecodeConfig(bytes.NewReader(data))
		if err == nil && config.Width*config.Height > 100_000 {
			memoryFor(data, format, config) // Decoding it would only slow the search.
			return
		}
		file, err := Clean(data)
		if err != nil {
			require.True(t, domain.IsRefusal(err), err)
			return
		}
		stored, _, err := image.DecodeConfig(bytes.NewReader(file.Bytes))
		require.NoError(t, err)
		require.Equal(t, image.Pt(file.Width, file.Height), image.Pt(stored.Width, stored.Height))
		if all, err := gif.DecodeAll(bytes.NewReader(data)); err == nil {
			memory, _ := gifMemory(data)
			for _, frame := range all.Image {
				memory -= int64(len(frame.Pix))
			}
			require.Positive(t, memory)
		}
	})
}
