appId: app.sluice.desktop
directories:
  buildResources: resources
artifactName: ${name}-${version}-${os}-${arch}.${ext}
publish: null

# Worker threads, child processes, ripgrep and the native modules all need real files, and they are
# most of the app. With RunAsNode on, an archive's integrity check would protect nothing either.
asar: false
# The native modules are N-API, so Electron loads them as they are.
npmRebuild: false
# The interface is in English alone.
electronLanguages: [en-US, en]

files:
  - out
  - bin/sluice.js
  - resources/icon.png
  - LICENSE
  - '!**/*.{map,ts,cts,mts,pdb}'
  - '!**/node_modules/@vscode/tree-sitter-wasm/wasm/!(tree-sitter-bash.wasm)'
  - '!**/node_modules/dejavu-fonts-ttf/ttf/!(DejaVuSansCondensed*|DejaVuSansMono*)'
  - '!**/node_modules/node-addon-api/**'
  - '!**/node_modules/node-pty/{deps,scripts,src,third_party,node-addon-api}'
  - '!**/node_modules/node-pty/lib/**/*.test.js'
  - '!**/node_modules/node-pty/prebuilds/!(${platform}-${arch})'
  - '!**/node_modules/pdfkit/js/pdfkit.{standalone.js,browser.mjs}'
  - '!**/node_modules/pdfmake/{build,fonts,src}'
  - '!**/node_modules/piscina/{benchmark,docs,scripts,src,test-jest}'
  - '!**/node_modules/web-tree-sitter/debug'
extraResources:
  - examples/plugins

electronFuses:
  # The command line, terminals, plugins and the sandbox's relay run on Electron's Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  # The page loads its modules from file: addresses.
  grantFileProtocolExtraPrivileges: true
  # Apple silicon refuses a program that was changed after it was signed.
  resetAdHocDarwinSignature: true

linux:
  target: [AppImage, deb]
  executableName: sluice
  category: Development
  maintainer: Sluice contributors
  extraFiles:
    - { from: resources/bin/sluice, to: bin/sluice }
deb:
  recommends: [bubblewrap, git]
  afterInstall: resources/deb/after-install.sh
  afterRemove: resources/deb/after-remove.sh

mac:
  target: dmg
  category: public.app-category.developer-tools
  extraResources:
    - { from: resources/bin/sluice, to: bin/sluice }

win:
  target: nsis
  extraFiles:
    - { from: resources/bin/sluice.cmd, to: bin/sluice.cmd }
