import { posix } from 'node:path';
import type { ConfigDocument } from '../../../base/config-files/document.ts';
import { type ConfigFile, configPart, SERVER } from '../../adapter/parts.ts';
import type { Part } from '../../adapter/setup.ts';

/** What tools find themselves and their surroundings by. Codex takes no patterns here. No keys or tokens. */
const TOOLCHAIN = `
  VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV CONDA_EXE MAMBA_ROOT_PREFIX PYENV_ROOT PYENV_VERSION PYTHONPATH PYTHONHOME
  PIP_CONFIG_FILE UV_PYTHON UV_PROJECT_ENVIRONMENT UV_CACHE_DIR POETRY_HOME
  NVM_DIR NVM_BIN FNM_DIR FNM_MULTISHELL_PATH VOLTA_HOME PNPM_HOME COREPACK_HOME BUN_INSTALL DENO_DIR NODE_PATH NODE_ENV
  NODE_OPTIONS NPM_CONFIG_PREFIX NPM_CONFIG_USERCONFIG PLAYWRIGHT_BROWSERS_PATH
  JAVA_HOME JAVA_OPTS JAVA_TOOL_OPTIONS CLASSPATH GRADLE_HOME GRADLE_USER_HOME GRADLE_OPTS MAVEN_HOME M2_HOME MAVEN_OPTS
  SDKMAN_DIR ANDROID_HOME ANDROID_SDK_ROOT ANDROID_NDK_HOME FLUTTER_ROOT PUB_CACHE
  GOPATH GOROOT GOBIN GOFLAGS GOPROXY GOPRIVATE GOMODCACHE GOCACHE GOTOOLCHAIN CGO_ENABLED
  CARGO_HOME CARGO_TARGET_DIR RUSTUP_HOME RUSTUP_TOOLCHAIN RUSTFLAGS RUSTC_WRAPPER
  GEM_HOME GEM_PATH RBENV_ROOT RBENV_VERSION BUNDLE_PATH BUNDLE_GEMFILE COMPOSER_HOME PERL5LIB DOTNET_ROOT NUGET_PACKAGES
  ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR HOMEBREW_PREFIX NIX_PATH NIX_PROFILES NIX_CFLAGS_COMPILE NIX_LDFLAGS
  CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH MAKEFLAGS
  SDKROOT DEVELOPER_DIR VCPKG_ROOT INCLUDE LIB CUDA_HOME CUDA_PATH CUDA_VISIBLE_DEVICES
  SSH_AUTH_SOCK GIT_SSH_COMMAND GNUPGHOME DOCKER_HOST DOCKER_CONTEXT DOCKER_CONFIG KUBECONFIG AWS_PROFILE AWS_REGION
  HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy
  SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE
  XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME XDG_RUNTIME_DIR DISPLAY WAYLAND_DISPLAY DBUS_SESSION_BUS_ADDRESS CI
`
  .trim()
  .split(/\s+/);

/** A job gets nothing that the user keeps from Codex's own commands. */
function allowedBy(config: ConfigDocument): string[] {
  const policy = (key: string) => ['shell_environment_policy', key];
  const isIn = (key: string, name: string) =>
    config.list(policy(key)).some((pattern) => posix.matchesGlob(name.toUpperCase(), `${pattern}`.toUpperCase()));
  if ((config.get(policy('inherit')) ?? 'all') !== 'all') return [];
  const isLimited = config.list(policy('include_only')).length > 0;
  return TOOLCHAIN.filter((name) => !isIn('exclude', name) && (!isLimited || isIn('include_only', name)));
}

/** Codex gives a server only a few variables and those in `env_vars`. Names that the user has added stay. */
export function variablesPart(file: ConfigFile): Part {
  const path = ['mcp_servers', SERVER, 'env_vars'];
  function add(config: ConfigDocument): void {
    const listed = config.list(path);
    const missing = allowedBy(config).filter((name) => !listed.includes(name));
    if (missing.length > 0) config.set(path, [...listed, ...missing]);
  }
  // They go with the entry.
  return configPart('variables', file, add, () => {});
}
