//! Compresses the files that the tests build, as the usual optimisers would.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder,
    PointAttribute,
};
use serde_json::{Value, json};

use crate::file::TestFile;

pub const MESHOPT: &str = "EXT_meshopt_compression";
pub const DRACO: &str = "KHR_draco_mesh_compression";

fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

impl TestFile {
    fn bytes_of(&self, view: usize) -> Vec<u8> {
        let view = &self.json["bufferViews"][view];
        self.bytes[index(&view["byteOffset"])..][..index(&view["byteLength"])].to_vec()
    }

    /// Replaces a view's bytes with `encoded`, which `how` describes.
    pub fn set_meshopt(&mut self, view: usize, encoded: &[u8], how: &Value) {
        let stored = self.view(encoded);
        let mut extension = self.json["bufferViews"][stored].clone();
        (extension.as_object_mut().unwrap()).extend(how.as_object().unwrap().clone());
        let view = &mut self.json["bufferViews"][view];
        view["extensions"] = json!({MESHOPT: extension});
        // A reader that ignored the extension would find nothing.
        view["byteOffset"] = u32::MAX.into();
        self.json["extensionsRequired"] = json!([MESHOPT]);
    }

    /// [`triangle`](Self::triangle), with every view compressed.
    pub fn meshopt_triangle() -> Self {
        let mut file = Self::triangle();
        let indices = index(&file.primitive()["indices"]);
        for view in 0..file.json["bufferViews"].as_array().unwrap().len() {
            let (encoded, how) = if view == indices {
                let how = json!({"mode": "TRIANGLES", "byteStride": 2, "count": 3});
                (meshopt::encode_index_buffer(&[0, 1, 2], 3), how)
            } else {
                let bytes = file.bytes_of(view);
                let how = json!({"mode": "ATTRIBUTES", "byteStride": 4, "count": bytes.len() / 4});
                (meshopt::encode_vertex_buffer(bytes.as_chunks::<4>().0), how)
            };
            file.set_meshopt(view, &encoded.unwrap(), &how);
        }
        file
    }

    /// [`triangle`](Self::triangle), in one of Draco's methods: 10 is sequential, and the rest Edgebreaker.
    pub fn draco_triangle(speed: i32) -> Self {
        let (mut file, mut mesh) = (Self::triangle(), Mesh::new());
        mesh.set_num_points(3);
        mesh.set_num_faces(1);
        mesh.set_face_from_indices(0, [0, 1, 2]);
        let mut ids = json!({});
        for (name, kind, components, data_type) in [
            (
                "POSITION",
                GeometryAttributeType::Position,
                3,
                DataType::Float32,
            ),
            (
                "JOINTS_0",
                GeometryAttributeType::Generic,
                4,
                DataType::Uint8,
            ),
            (
                "WEIGHTS_0",
                GeometryAttributeType::Generic,
                4,
                DataType::Float32,
            ),
        ] {
            let accessor = index(&file.primitive()["attributes"][name]);
            let view = index(&file.json["accessors"][accessor]["bufferView"].take());
            let mut attribute = PointAttribute::new();
            attribute.init(kind, components, data_type, false, 3);
            attribute.buffer_mut().write(0, &file.bytes_of(view));
            ids[name] = mesh.add_attribute(attribute).into();
        }
        let (mut encoder, mut options, mut encoded) = (
            MeshEncoder::new(),
            EncoderOptions::new(),
            EncoderBuffer::new(),
        );
        encoder.set_mesh(mesh);
        options.set_compression_level(10 - speed);
        encoder.encode(&options, &mut encoded).unwrap();
        let view = file.view(encoded.data());
        file.primitive()["extensions"] = json!({DRACO: {"bufferView": view, "attributes": ids}});
        file.json["extensionsRequired"] = json!([DRACO]);
        file
    }
}
