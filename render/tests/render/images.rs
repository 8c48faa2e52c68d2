use std::io::Cursor;

use frameweave_render::{Error, Image};
use image::{ImageFormat, Rgb, RgbImage};
use png::ColorType;

#[test]
fn a_saved_image_opens_unchanged() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("image.png");
    let image = Image::from_rgba(3, 2, (0..24).collect()).unwrap();
    image.save(&path).unwrap();
    assert_eq!(Image::open(&path).unwrap(), image);
    assert_eq!([image.pixel(1, 1), image.pixel(3, 0)], [[16, 17, 18, 19], [0; 4]]);
}

#[cfg(unix)]
#[test]
fn saving_follows_a_link_and_never_writes_into_the_older_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    std::fs::write(path("real"), "old").unwrap();
    std::os::unix::fs::symlink("real", path("link.png")).unwrap();
    let older = std::fs::File::open(path("real")).unwrap();
    let image = Image::from_rgba(1, 1, vec![9; 4]).unwrap();
    image.save(path("link.png")).unwrap();
    assert_eq!(Image::open(path("real")).unwrap(), image);
    assert_eq!(std::io::read_to_string(older).unwrap(), "old");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_jpeg_opens_whatever_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("photo.png");
    RgbImage::from_pixel(8, 8, Rgb([128; 3])).save_with_format(&path, ImageFormat::Jpeg).unwrap();
    assert_eq!(Image::open(&path).unwrap().pixel(7, 7), [128, 128, 128, 255]);
}

#[test]
fn a_bad_file_is_an_error_that_names_it_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    RgbImage::new(8193, 1).save(path("wide.png")).unwrap();
    RgbImage::new(64, 64).save(path("cut.png")).unwrap();
    let whole = std::fs::read(path("cut.png")).unwrap();
    std::fs::write(path("cut.png"), &whole[..whole.len() / 2]).unwrap();
    std::fs::write(path("empty.png"), "").unwrap();
    std::fs::write(path("notes.txt"), "no picture here").unwrap();
    std::fs::create_dir(path("folder")).unwrap();
    for (name, cause) in [
        ("missing.png", "os error 2"),
        ("wide.png", "8193x1"),
        ("cut.png", "end of file"),
        ("empty.png", "end of file"),
        ("notes.txt", "neither PNG nor JPEG"),
        ("folder", "not a file"),
    ] {
        let message = Image::open(path(name)).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
    let saved = Image::from_rgba(1, 1, vec![0; 4]).unwrap().save(path("missing/out.png"));
    assert!(saved.unwrap_err().to_string().contains("out.png"));
}

#[test]
fn pixels_must_match_a_possible_size() {
    assert!(matches!(Image::from_rgba(0, 1, vec![]), Err(Error::ImageSize { .. })));
    assert!(matches!(Image::from_rgba(u32::MAX, u32::MAX, vec![]), Err(Error::ImageSize { .. })));
    assert!(matches!(Image::from_rgba(2, 2, vec![0; 15]), Err(Error::ImageBytes { .. })));
}

/// A PNG of one row of two pixels. An empty `transparent` or `palette` leaves that chunk out.
fn png_row(color: ColorType, bits: u8, data: &[u8], transparent: &[u8], palette: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(color);
    encoder.set_depth(png::BitDepth::from_u8(bits).unwrap());
    if !palette.is_empty() {
        encoder.set_palette(palette);
    }
    if !transparent.is_empty() {
        encoder.set_trns(transparent);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

#[test]
fn every_png_colour_type_and_depth_decodes() {
    use ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};
    let check = |color, bits, data: &[u8], transparent: &[u8], wanted: [[u8; 4]; 2]| {
        let palette: &[u8] = if color == Indexed { &[1, 2, 3, 4, 5, 6] } else { &[] };
        let image = Image::decode(&png_row(color, bits, data, transparent, palette)).unwrap();
        assert_eq!(image.bytes(), wanted.concat(), "{color:?} of {bits} bits");
    };
    let grey = |level| [level, level, level, 255];
    check(Grayscale, 1, &[0b0100_0000], &[], [grey(0), grey(255)]);
    check(Grayscale, 2, &[0b0110_0000], &[], [grey(85), grey(170)]);
    check(Grayscale, 4, &[0x1e], &[0, 1], [[17, 17, 17, 0], grey(238)]);
    for (bits, data) in [(1, &[0x40][..]), (2, &[0x10]), (4, &[0x01]), (8, &[0, 1])] {
        check(Indexed, bits, data, &[9], [[1, 2, 3, 9], [4, 5, 6, 255]]);
    }
    for bits in [8, 16] {
        // Repeating a byte gives the same level in 16 bits.
        let wide = |bytes: &[u8]| -> Vec<_> {
            bytes.iter().flat_map(|&byte| vec![byte; usize::from(bits / 8)]).collect()
        };
        check(Grayscale, bits, &wide(&[7, 200]), &[], [grey(7), grey(200)]);
        check(GrayscaleAlpha, bits, &wide(&[7, 9, 200, 255]), &[], [[7, 7, 7, 9], grey(200)]);
        check(Rgb, bits, &wide(&[0, 0, 0, 4, 5, 6]), &[0; 6], [[0; 4], [4, 5, 6, 255]]);
        check(Rgba, bits, &wide(&[1, 2, 3, 4, 5, 6, 7, 8]), &[], [[1, 2, 3, 4], [5, 6, 7, 8]]);
    }
}

#[test]
fn an_interlaced_png_has_each_pixel_in_its_place() {
    // Each pixel's red is its x, and its green its y.
    let image = Image::decode(include_bytes!("images/interlaced.png")).unwrap();
    let wanted: Vec<_> = (0..81).flat_map(|index| [index % 9, index / 9, 0, 255]).collect();
    assert_eq!(image.bytes(), wanted);
}

#[test]
fn every_kind_of_jpeg_decodes() {
    // Each is 32 by 16, with one colour in its left half and one in its right.
    let colors = [[200, 40, 40, 255], [20, 60, 220, 255]];
    for (file, halves) in [
        (&include_bytes!("images/baseline.jpg")[..], colors),
        (include_bytes!("images/progressive.jpg"), colors),
        (include_bytes!("images/cmyk.jpg"), colors),
        (include_bytes!("images/grey.jpg"), [[50, 50, 50, 255], [200, 200, 200, 255]]),
    ] {
        let image = Image::decode(file).unwrap();
        let found = [image.pixel(4, 8), image.pixel(28, 8)];
        let close = found.concat().iter().zip(halves.concat()).all(|(a, b)| a.abs_diff(b) <= 3);
        assert!(close, "{found:?} is not {halves:?}");
    }
}

#[test]
fn bytes_that_are_no_image_are_an_error() {
    let message = Image::decode(b"no picture here").unwrap_err().to_string();
    assert!(message.contains("neither PNG nor JPEG"), "{message}");
}

const JPEGS: [&[u8]; 4] = [
    include_bytes!("images/baseline.jpg"),
    include_bytes!("images/progressive.jpg"),
    include_bytes!("images/cmyk.jpg"),
    include_bytes!("images/grey.jpg"),
];
const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];

/// A baseline JPEG with enough detail that most of its bytes are pixel data.
fn busy_jpeg() -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbImage::from_fn(40, 24, |x, y| Rgb([x * y * 7, x * 50, y * 90].map(|level| level as u8)))
        .write_to(&mut file, ImageFormat::Jpeg)
        .unwrap();
    file.into_inner()
}

/// Where the last marker of this code starts.
fn last_marker(jpeg: &[u8], code: u8) -> usize {
    jpeg.windows(2).rposition(|pair| pair == [0xff, code]).unwrap()
}

/// Where the pixel data of the last scan starts.
fn last_scan(jpeg: &[u8]) -> usize {
    let marker = last_marker(jpeg, 0xda);
    marker + 2 + usize::from(jpeg[marker + 3])
}

/// Adds an EXIF segment as a camera does: an orientation, and then a thumbnail that is a JPEG too.
fn with_exif(jpeg: &[u8], orientation: u8) -> Vec<u8> {
    let entry = [0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0];
    let exif = [&b"Exif\0\0MM\0*\0\0\0\x08\0\x01"[..], &entry, &[0; 4], JPEGS[3]].concat();
    let length = (exif.len() as u16 + 2).to_be_bytes();
    [&jpeg[..2], &[0xff, 0xe1], &length, &exif, &jpeg[2..]].concat()
}

#[test]
fn an_exif_orientation_is_applied_unless_the_image_is_wanted_as_stored() {
    let stored = Image::decode(JPEGS[0]).unwrap();
    // Orientation 6 asks for a quarter turn clockwise.
    let file = with_exif(JPEGS[0], 6);
    assert_eq!(Image::decode_as_stored(&file).unwrap(), stored);
    let turned = Image::decode(&file).unwrap();
    assert_eq!(turned.size().to_array(), [16, 32]);
    assert!((0..32).all(|x| turned.pixel(15, x) == stored.pixel(x, 0)));
}

#[test]
fn a_jpeg_cut_anywhere_is_an_error() {
    for whole in JPEGS.map(Vec::from).into_iter().chain([busy_jpeg(), with_exif(JPEGS[1], 1)]) {
        for length in 3..whole.len() {
            let message = Image::decode(&whole[..length]).unwrap_err().to_string();
            assert!(message.contains("cut short"), "{length} of {}: {message}", whole.len());
        }
        // A download that stopped in a file of its final size leaves zeros.
        let mut padded = whole[..last_scan(&whole)].to_vec();
        padded.resize(whole.len(), 0);
        assert!(Image::decode(&padded).is_err());
    }
}

#[test]
fn a_jpeg_that_lacks_pixel_data_is_an_error_even_with_its_end_marker() {
    let whole = busy_jpeg();
    for length in last_scan(&whole)..whole.len() - 8 {
        let file = [&whole[..length], &END_OF_IMAGE].concat();
        assert!(Image::decode(&file).is_err(), "{length} of {}", whole.len());
    }
    // A progressive file refines the picture in several scans. Here the last is always lost.
    let whole = JPEGS[1];
    for length in 2..=last_marker(whole, 0xda) {
        let file = [&whole[..length], &END_OF_IMAGE].concat();
        assert!(Image::decode(&file).is_err(), "{length} of {}", whole.len());
    }
}

#[test]
fn a_jpeg_with_overwritten_pixel_data_is_an_error() {
    let mut file = busy_jpeg();
    let middle = last_marker(&file, 0xda).midpoint(file.len());
    // No Huffman code is all ones.
    file[middle..middle + 16].copy_from_slice(&[0xff, 0].repeat(8));
    let message = Image::decode(&file).unwrap_err().to_string();
    assert!(message.contains("damaged"), "{message}");
}

#[test]
fn what_programs_add_to_a_whole_jpeg_changes_nothing() {
    for whole in JPEGS {
        let (tables, end) = (last_marker(whole, 0xdb), whole.len() - 2);
        let insert = |at: usize, bytes: &[u8]| [&whole[..at], bytes, &whole[at..]].concat();
        for (what, file) in [
            ("a thumbnail", with_exif(whole, 1)),
            ("zeros at the end", [whole, &[0; 100]].concat()),
            ("a second picture, cut", [whole, &JPEGS[0][..200]].concat()),
            ("a comment", insert(2, b"\xff\xfe\0\x06\xff\xd9hi")),
            ("stray bytes between headers", insert(tables, &[7; 9])),
            ("fill bytes", insert(end, &[0xff; 3])),
            ("stray bytes before the end", insert(end, &[0; 40])),
        ] {
            let image = Image::decode(&file).unwrap_or_else(|error| panic!("{what}: {error}"));
            assert_eq!(image, Image::decode(whole).unwrap(), "{what}");
        }
        let reference = image::load_from_memory(whole).unwrap().into_rgba8();
        assert_eq!(Image::decode(whole).unwrap().bytes(), reference.as_raw());
    }
}
