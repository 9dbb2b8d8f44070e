// Import this first: a schema reads the setting as it is built.
import { config } from 'zod';

// Compiling a parser for each object costs a new instance more than it saves in thousands of parses.
config({ jitless: true });
