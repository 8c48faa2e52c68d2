//! What a file holds that the viewer does not show.

use std::cell::RefCell;
use std::collections::BTreeSet;

use gltf::json::{Material, Root};

use super::LoadResult;

const SUPPORTED: [&str; 4] = [
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];
/// Prefixes of the extensions that do not affect geometry. A file that requires one can still be
/// shown.
const SAFE_TO_IGNORE: [&str; 4] = ["KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_"];

#[derive(Default)]
pub(super) struct Ignored(RefCell<BTreeSet<String>>);

impl Ignored {
    pub(super) fn note(&self, what: &str) {
        self.0.borrow_mut().insert(what.into());
    }

    pub(super) fn note_if(&self, is_present: bool, what: &str) {
        if is_present {
            self.note(what);
        }
    }

    /// Notes the unsupported features that the JSON lists, and refuses a file that requires an
    /// extension for its geometry.
    pub(super) fn survey(&self, root: &Root) -> LoadResult<()> {
        let unknown = |name: &&String| !SUPPORTED.contains(&name.as_str());
        let essential =
            |name: &&String| !SAFE_TO_IGNORE.iter().any(|start| name.starts_with(start));
        if let Some(name) = root.extensions_required.iter().filter(unknown).find(essential) {
            return Err(format!("it requires the extension {name:.80?}; export it without that"));
        }
        for name in root.extensions_used.iter().chain(&root.extensions_required).filter(unknown) {
            self.note(&format!("the extension {}", name.escape_debug()));
        }
        let mut primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let any = |has: fn(&Material) -> bool| root.materials.iter().any(has);
        self.note_if(!root.skins.is_empty(), "skins");
        self.note_if(!root.cameras.is_empty(), "cameras");
        self.note_if(root.scenes.len() > 1, "scenes other than the default");
        self.note_if(primitives.any(|primitive| primitive.targets.is_some()), "morph targets");
        self.note_if(any(|it| it.normal_texture.is_some()), "normal maps");
        self.note_if(any(|it| it.occlusion_texture.is_some()), "occlusion maps");
        self.note_if(any(|it| it.emissive_factor.0 != [0.0; 3]), "emission");
        self.note_if(
            any(|it| it.pbr_metallic_roughness.metallic_roughness_texture.is_some()),
            "metal and roughness maps",
        );
        Ok(())
    }

    pub(super) fn take(&self) -> BTreeSet<String> {
        self.0.take()
    }
}
