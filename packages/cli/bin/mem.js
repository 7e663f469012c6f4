#!/usr/bin/env node
import "../dist/mem.js";
