// Loaded only where there is a proxy. In a bundle, a CommonJS package that is imported lazily has no
// named exports, so this file imports them.
export { HttpProxyAgent } from 'http-proxy-agent';
export { HttpsProxyAgent } from 'https-proxy-agent';
