//! The loaded fonts, kept apart from the system's fonts and locale.

use std::sync::Arc;

use cosmic_text::fontdb::{Database, FaceInfo, ID, Language, Source};
use cosmic_text::{
    Attrs, AttrsList, CacheKey, CacheKeyFlags, Family, FontSystem, Stretch, Style, SwashCache,
    Weight,
};
use frameweave_jobs::contain_panic;
use serde::{Deserialize, Serialize};

use super::raster::rasterise;
use super::validate::{check_glyphs, check_tables};

/// Names a font in [`Fonts`](crate::Fonts). The default is the built-in font, which also stands
/// in for an id that the store does not have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FontId(u32);

/// What shaping needs to know of a font. Lengths are in ems.
#[derive(Clone, Debug)]
pub(super) struct Face {
    /// The attributes that make the shaper choose this font.
    pub(super) attrs: AttrsList,
    /// From a line's top to its baseline.
    pub(super) baseline: f32,
    pub(super) line_height: f32,
}

#[derive(Debug)]
pub(super) struct Faces {
    system: FontSystem,
    faces: Vec<Face>,
}

impl Default for Faces {
    fn default() -> Self {
        let system = FontSystem::new_with_locale_and_db("en-US".to_owned(), Database::new());
        let mut faces = Self { system, faces: Vec::new() };
        faces.add(epaint_default_fonts::UBUNTU_LIGHT).expect("the built-in font is sound");
        faces
    }
}

impl Faces {
    /// Adds a font, or says what is wrong with it.
    pub(super) fn add(
        &mut self,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<FontId, String> {
        let bytes = Arc::new(bytes);
        let tables = check_tables((*bytes).as_ref())?;
        // Every face is registered with the same style, and with its number as its family name. So
        // an id selects exactly its own file, the shaper's per-platform lists of fallback families
        // never match, and fallbacks are tried in the order added.
        let number = self.faces.len() as u32;
        let family = number.to_string();
        let id = self.system.db_mut().push_face_info(FaceInfo {
            id: ID::dummy(),
            source: Source::Binary(bytes.clone()),
            index: 0,
            families: vec![(family.clone(), Language::English_UnitedStates)],
            post_script_name: family.clone(),
            style: Style::Normal,
            weight: Weight::NORMAL,
            stretch: Stretch::Normal,
            monospaced: false,
        });
        // The font libraries may panic on a damaged file, and that must not end the app.
        let font = contain_panic(|| {
            let font = self.system.get_font(id, Weight::NORMAL);
            let font = font.ok_or("its tables cannot be used for shaping")?;
            let scaler = &mut SwashCache::new();
            check_glyphs(&tables, |glyph| draws(scaler, &mut self.system, id, glyph))?;
            Ok(font)
        })
        .unwrap_or_else(|panic| Err(format!("it is damaged ({panic})")))
        .inspect_err(|_| self.system.db_mut().remove_face(id))?;
        let metrics = font.metrics();
        let em = f32::from(metrics.units_per_em);
        self.faces.push(Face {
            attrs: AttrsList::new(&Attrs::new().family(Family::Name(&family))),
            baseline: (metrics.ascent + metrics.leading / 2.0) / em,
            line_height: (metrics.ascent - metrics.descent + metrics.leading).max(0.0) / em,
        });
        Ok(FontId(number))
    }

    /// The same fonts with caches of their own. The files are shared.
    pub(super) fn duplicate(&self) -> Self {
        let (locale, fonts) = (self.system.locale().to_owned(), self.system.db().clone());
        Self {
            system: FontSystem::new_with_locale_and_db(locale, fonts),
            faces: self.faces.clone(),
        }
    }

    pub(super) fn select(&mut self, font: FontId) -> (&Face, &mut FontSystem) {
        (self.faces.get(font.0 as usize).unwrap_or(&self.faces[0]), &mut self.system)
    }

    pub(super) fn system(&mut self) -> &mut FontSystem {
        &mut self.system
    }
}

/// Whether a glyph shows at an ordinary size.
fn draws(scaler: &mut SwashCache, system: &mut FontSystem, font: ID, glyph: u16) -> bool {
    let flags = CacheKeyFlags::empty();
    let (key, ..) = CacheKey::new(font, glyph, 32.0, (0.0, 0.0), Weight::NORMAL, flags);
    rasterise(scaler, system, key).is_some()
}
