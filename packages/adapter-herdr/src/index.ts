export { readScreen } from './screen/read-screen.js';
