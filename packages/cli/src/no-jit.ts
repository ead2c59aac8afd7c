// Compiling a validator costs more than one use of it saves. Import this before any schema.
import * as z from 'zod';

z.config({ jitless: true });
