export { pluginProtocol as hook } from '../../hooks/plugin-protocol.ts';
