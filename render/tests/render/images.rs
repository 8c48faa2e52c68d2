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
