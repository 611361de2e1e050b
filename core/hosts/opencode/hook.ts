export { pluginProtocol as hook } from '../../hook/plugin-protocol.ts';
