name: helix-full
title: HELIX in full
extends: helix
fixture: fixture
