// Writes each record's item to its slot. A record is a slot, and then the words of an item.

override RECORD_WORDS: u32;

@group(0) @binding(0) var<storage, read> records: array<u32>;
@group(0) @binding(1) var<storage, read_write> table: array<u32>;

@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) id: vec3<u32>) {
    let first = id.x * RECORD_WORDS;
    if first < arrayLength(&records) {
        let item = records[first] * (RECORD_WORDS - 1u);
        for (var word = 1u; word < RECORD_WORDS; word++) {
            table[item + word - 1u] = records[first + word];
        }
    }
}
