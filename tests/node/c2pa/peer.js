// The reference C2PA implementation, as a peer for the end-to-end tests.
//
//   node peer.js verify FILE MEDIA_TYPE [--anchors PEM] [--sidecar FILE]
//   node peer.js sign FILE MEDIA_TYPE --output FILE --chain PEM --key PEM --algorithm NAME
//                [--sidecar FILE] [--padding CHARACTERS] [--intent edit]
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { parseArgs } from "node:util";

import { Builder, LocalSigner, Reader } from "@contentauth/c2pa-node";

const names = ["anchors", "sidecar", "output", "chain", "key", "algorithm", "padding", "intent"];
const { values, positionals } = parseArgs({
  options: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
  allowPositionals: true,
});
const [action, path, mimeType] = positionals;
const asset = { buffer: readFileSync(path), mimeType };
const settings = {
  verify: { remote_manifest_fetch: false, ocsp_fetch: false },
  builder: { thumbnail: { enabled: false } },
};

async function verify() {
  if (values.anchors) {
    settings.trust = { trust_anchors: readFileSync(values.anchors, "utf8") };
  }
  const reader = values.sidecar
    ? await Reader.fromManifestDataAndAsset(readFileSync(values.sidecar), asset, settings)
    : await Reader.fromAsset(asset, settings);
  const store = reader?.json();
  return {
    state: store?.validation_state.toLowerCase() ?? "unsigned",
    failures: store?.validation_results.activeManifest.failure.map(({ code }) => code) ?? [],
    title: reader?.getActive().title,
  };
}

function sign() {
  const builder = Builder.withJson({ title: "From the peer" }, settings);
  builder.setIntent(values.intent ?? { create: "http://cv.iptc.org/newscodes/digitalsourcetype/screenCapture" });
  builder.addAssertion("org.example.padding", { text: "x".repeat(Number(values.padding ?? 0)) });
  builder.setNoEmbed(Boolean(values.sidecar));
  const signer = LocalSigner.newSigner(readFileSync(values.chain), readFileSync(values.key), values.algorithm);
  const manifest = builder.sign(signer, asset, { path: values.output });
  if (values.sidecar) {
    writeFileSync(values.sidecar, manifest);
  }
  return {};
}

process.stdout.write(JSON.stringify(action === "sign" ? sign() : await verify()));
