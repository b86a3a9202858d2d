//! Writes a posed model as Wavefront OBJ.

use std::io::{self, BufWriter, Write};

use glam::Vec3;

use crate::clip::Clip;
use crate::lod::SortedMesh;
use crate::timeline::{BlendSample, FrameCursor, Timeline};
use crate::{Animator, ImportError, Kernel, Lod, Model};

impl Model {
    /// Writes the full mesh as `kernel` poses it, in the file's own units, axes and vertex order.
    ///
    /// `clip` is an index into [`clips`](Self::clips), and `None` is the rest pose. A time outside
    /// the clip gives its first or last pose.
    pub fn write_obj(
        &self,
        clip: Option<usize>,
        at_seconds: f32,
        kernel: Kernel,
        writer: impl Write,
    ) -> io::Result<()> {
        let posed = self
            .pose(clip, at_seconds, kernel)
            .map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?;
        let mut writer = BufWriter::new(writer);
        let count = self.vertex_count();
        for (Vec3 { x, y, z }, _) in &posed[..count] {
            writeln!(writer, "v {x} {y} {z}")?;
        }
        for (_, Vec3 { x, y, z }) in &posed {
            writeln!(writer, "vn {x} {y} {z}")?;
        }
        // A copy has a normal of its own, and its source's position.
        let position_of = |index: u32| match (index as usize).checked_sub(count) {
            Some(copy) => self.copy_sources[copy] + 1,
            None => index + 1,
        };
        for triangle in self.mesh.triangles() {
            let ([a, b, c], [l, m, n]) = (triangle.map(position_of), triangle.map(|i| i + 1));
            writeln!(writer, "f {a}//{l} {b}//{m} {c}//{n}")?;
        }
        writer.flush()
    }

    /// Each vertex's position and normal.
    fn pose(
        &self,
        clip: Option<usize>,
        seconds: f32,
        kernel: Kernel,
    ) -> Result<Vec<(Vec3, Vec3)>, ImportError> {
        if seconds.is_nan() {
            return Err(ImportError::NotFinite("the time".to_owned()));
        }
        let (rest, count) = (Clip::default(), self.clips.len());
        let clip = clip.map_or(Ok(&rest), |index| {
            self.clips.get(index).ok_or(ImportError::OutOfRange {
                what: "clip",
                index,
                count,
            })
        })?;

        // Of the frames of the resampled clip, only the two around this time are needed.
        let timeline = Timeline::of(clip)?;
        let FrameCursor { from, to, fraction } = timeline.cursor(seconds);
        let sample_times = [from, to].map(|frame| timeline.time(frame as usize));
        let sample = BlendSample {
            cursors: [FrameCursor {
                from: 0,
                to: 1,
                fraction,
            }; 2],
            blend: 0.0,
        };

        let (mesh, sources) = SortedMesh::new(&self.mesh);
        let lod = Lod::new(
            mesh,
            &self.skeleton,
            &[(clip, sample_times.into())],
            1.0,
            0.0,
        )?;
        let mut floats = vec![0.0; lod.block_floats(kernel)];
        Animator::default()
            .pose_samples(kernel, &lod, &[sample])
            .skin_f32(&mut floats);

        let lanes = kernel.lanes();
        let mut posed = vec![(Vec3::ZERO, Vec3::ZERO); sources.len()];
        for (source, vertex) in sources.into_iter().zip(floats.chunks_exact(6 * lanes)) {
            let [position, normal] = [0, 3]
                .map(|first| Vec3::from([0, 1, 2].map(|axis| vertex[(first + axis) * lanes])));
            if !position.is_finite() {
                return Err(ImportError::NotFinite("the posed mesh".to_owned()));
            }
            posed[source as usize] = (position, normal.normalize_or(Vec3::Y));
        }
        Ok(posed)
    }
}
