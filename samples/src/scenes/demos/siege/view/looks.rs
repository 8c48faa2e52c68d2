//! The materials and effects: the flash of a hit, the dissolving of the fallen, fog of war and bloom.

use frameweave::effects::{bloom, tone_mapping};
use frameweave::prelude::*;

use super::player::Player;
use crate::scenes::demos::siege::art::z;
use crate::scenes::demos::siege::battle::Company;
use crate::scenes::demos::siege::map::Map;

/// The mask of the nodes that clear the fog.
pub(super) const SIGHT: Mask = Mask::layer::<2>();

/// `numbers.x` makes a sprite flash, and `numbers.y` burns it away.
const SKIN: &str = "fn shade(in: Surface) -> vec4<f32> {
    let cell = floor(in.world.xy / 1.5);
    let grain = fract(52.98 * fract(dot(cell, vec2(0.0671, 0.00584)) + cell.y * cell.x * 0.013));
    let left = grain + 0.2 - 1.2 * in.numbers.y;
    let ember = select(0.0, 1.0 - saturate(left / 0.2), in.numbers.y > 0.0);
    let flashed = in.color.rgb + (in.color.rgb * 1.5 + 0.15) * in.numbers.x * in.numbers.x;
    let color = mix(flashed, vec3(4.0, 1.2, 0.2), ember);
    return vec4(color, in.color.a * step(0.0, left));
}";

/// Brighter than white, so that it blooms.
const FIRE: &str = "fn shade(in: Surface) -> vec4<f32> {
    return vec4(in.color.rgb * vec3(9.0, 5.0, 2.5), in.color.a);
}";

/// Its texture is opaque wherever the player's army can see.
const FOG: &str = "fn shade(in: Surface) -> vec4<f32> {
    return vec4(0.004, 0.006, 0.012, 0.8 * (1.0 - smoothstep(0.0, 0.45, in.color.a)));
}";

/// The resource that holds the materials.
#[derive(Clone, Copy)]
pub(super) struct Looks {
    /// All that is sorted by its y has this one, so that it all shares a draw.
    pub(super) skin: MaterialId,
    pub(super) fire: MaterialId,
}

pub(super) fn install(app: &mut App, map: &Map) -> Result<Looks> {
    let mut materials = app.get_mut::<Materials>()?;
    let (looks, fog) =
        (Looks { skin: materials.add(SKIN)?, fire: materials.add(FIRE)? }, materials.add(FOG)?);
    drop(materials);
    app.insert(looks);
    app.mark_cosmetic::<Looks>();

    let (seen, whole) = (
        app.get_mut::<Textures>()?.add_target(UVec2::splat(256))?,
        Vec2::splat(2.0 * map.layout.edge()),
    );
    let mut camera = Camera::orthographic();
    (camera.target, camera.mask, camera.fit) = (Some(seen), SIGHT, Some(whole));
    camera.background = Color::TRANSPARENT;
    app.scene_mut().add_camera(camera);
    app.scene_mut()
        .spawn_cosmetic()
        .sprite(Sprite::new(seen.texture(), whole).material(fog))
        .global_z(z::FOG);

    let chain = [bloom(app, 1.0, 0.9)?, vec![tone_mapping(app, 1.0)?]].concat();
    let mut effects = app.get_mut::<Effects>()?;
    effects.set_hdr(true);
    for mut effect in chain {
        // The HUD and the minimap come later, and stay sharp.
        effect.after_camera = Some(Camera::orthographic().order);
        effects.push(effect)?;
    }
    Ok(looks)
}

/// Shows its node while a company is the player's.
pub(super) struct Lookout {
    pub(super) company: NodeId,
}

impl Behaviour for Lookout {
    const COSMETIC: bool = true;

    fn uses(uses: &mut Uses) {
        uses.resource::<Player>();
        uses.any::<Company>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let side = frame.behaviour::<Company>(self.company).map(|company| company.side);
        node.set_visible(side == Some(frame.get::<Player>().side));
    }
}
