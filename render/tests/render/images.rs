use frameweave_render::{Error, Image};
use image::{ImageFormat, Rgb, RgbImage};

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
