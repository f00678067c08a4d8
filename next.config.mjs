/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  devIndicators: false,
  agentRules: false,
  // An invite's token is in its path.
  logging: { incomingRequests: false },
  allowedDevOrigins: ["127.0.0.1"],
  images: { unoptimized: true },
  // Types and lint are separate checks, which keeps the build short.
  typescript: { ignoreBuildErrors: true },
  outputFileTracingRoot: import.meta.dirname,
  serverExternalPackages: ["@electric-sql/pglite", "@prisma/adapter-pg", "pg"],
  experimental: { serverMinification: false },
  webpack(webpack) {
    // File tracing serves standalone deployments. The package is installed with its dependencies.
    webpack.plugins = webpack.plugins.filter((plugin) => plugin?.constructor?.name !== "TraceEntryPointsPlugin");
    return webpack;
  },
};

export default config;
