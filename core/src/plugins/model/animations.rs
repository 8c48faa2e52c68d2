//! From glTF's animations to each node's tracks.

use std::collections::HashMap;

use gltf::json::Root;
use gltf::json::animation::{Animation, Channel, Interpolation, Property as Path};
use gltf::json::validation::Checked::{Invalid, Valid};

use super::source::{lookup, valid};
use super::track::Property;
use super::{Accessors, Ignored, LoadResult, Track};

/// Returns the tracks of each node, by the node's index. All animations play at once, so one is
/// left out if it moves a property that an earlier one moves.
pub(super) fn read(
    root: &Root,
    accessors: &mut Accessors,
    ignored: &Ignored,
) -> LoadResult<HashMap<usize, Vec<Track>>> {
    let mut by_node = HashMap::<usize, Vec<Track>>::new();
    for (number, animation) in root.animations.iter().enumerate() {
        let tracks = animation.channels.iter().filter_map(|channel| {
            read_channel(root, animation, channel, accessors, ignored).transpose()
        });
        let tracks: Vec<_> = tracks
            .collect::<LoadResult<_>>()
            .map_err(|cause| format!("animation {number}: {cause}"))?;
        let taken = |others: &Vec<Track>, track: &Track| {
            others.iter().any(|other| other.property == track.property)
        };
        if tracks.iter().any(|(node, track)| by_node.get(node).is_some_and(|it| taken(it, track))) {
            ignored.note("later animations of the same nodes");
            continue;
        }
        let ends = tracks.iter().filter_map(|(_, track)| track.times.last().copied());
        let period = ends.fold(0.0, f32::max);
        for (node, track) in tracks {
            let others = by_node.entry(node).or_default();
            if !taken(others, &track) {
                others.push(Track { period, ..track });
            }
        }
    }
    Ok(by_node)
}

/// Returns the index of the channel's node and its track, or `None` if it moves no transform.
fn read_channel(
    root: &Root,
    animation: &Animation,
    channel: &Channel,
    accessors: &mut Accessors,
    ignored: &Ignored,
) -> LoadResult<Option<(usize, Track)>> {
    let (property, width) = match channel.target.path {
        Valid(Path::Translation) => (Property::Translation, 3),
        Valid(Path::Rotation) => (Property::Rotation, 4),
        Valid(Path::Scale) => (Property::Scale, 3),
        Valid(Path::MorphTargetWeights) => return Ok(None),
        // Extensions may define other paths.
        Invalid => {
            ignored.note("animation of other properties");
            return Ok(None);
        }
    };
    lookup(&root.nodes, channel.target.node, "node")?;
    let sampler = lookup(&animation.samplers, channel.sampler, "sampler")?;
    let interpolation = valid(sampler.interpolation, "interpolation")?;
    let times = accessors.floats(sampler.input, 1..=1)?.numbers;
    let values = accessors.floats(sampler.output, width..=width)?;
    accessors.numbers.spend(times.len() as u64)?;
    if times.is_empty() || !times.is_sorted() {
        return Err(format!("accessor {} must hold one time or more, rising", sampler.input));
    }
    let wanted = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
    if values.len() != wanted {
        return Err(format!("a sampler has {} values, but its times need {wanted}", values.len()));
    }
    let track = Track { property, interpolation, times, values, period: 0.0 };
    Ok(Some((channel.target.node.value(), track)))
}
