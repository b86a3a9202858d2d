// Runs Khronos's glTF validator on a file, and exits with 1 on any error.
// Usage: NODE_PATH=<folder that holds gltf-validator> node .ci/validate-horse.cjs assets/horse.glb
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

const file = process.argv[2] ?? "assets/horse.glb";
validateBytes(new Uint8Array(readFileSync(file))).then(
  ({ issues }) => {
    for (const { code, pointer, message } of issues.messages) console.log(code, pointer ?? "", message);
    console.log(`${file}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
    process.exitCode = issues.numErrors > 0 ? 1 : 0;
  },
  (error) => {
    console.error(`${file}: ${error}`);
    process.exitCode = 1;
  },
);
