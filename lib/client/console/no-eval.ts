// The page's security policy forbids `new Function`, which zod would otherwise try as each schema is made.
import { config } from 'zod';

config({ jitless: true });
