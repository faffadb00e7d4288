# `npm run package` builds for the system that it runs on, since the engine's native parts are that system's.
appId: org.redfree.workstation
productName: Redfree
directories:
  output: out
  buildResources: resources/icons
# The asar holds only the shell. The engine goes beside it, where its own Node can read it.
files:
  - dist/main
  - dist/preload
  - '!node_modules'
beforeBuild: scripts/packEngine.js
afterPack: scripts/packEngine.js
electronLanguages: [en, en-US]
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true
publish: null
# A deb must name a home page, and the manual is installed with it.
extraMetadata:
  homepage: file:///opt/Redfree/resources/engine/docs/setup.md
linux:
  # On Ubuntu 24.04 Chromium's sandbox needs an AppArmor profile, which only the deb can install.
  target: [deb, tar.gz]
  maintainer: The Redfree authors
  category: MedicalSoftware
  executableName: redfree
win:
  target: [nsis]
# For the one user, so that it needs no administrator. It holds everything, so it needs no network.
nsis:
  oneClick: true
  perMachine: false
  packElevateHelper: false
  differentialPackage: false
mac:
  target: [dmg]
  category: public.app-category.medical
