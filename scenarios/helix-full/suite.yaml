name: helix-full
extends: helix
