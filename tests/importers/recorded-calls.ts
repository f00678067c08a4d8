/** The tool calls in each recorded trace, in order, as read from the spans' trees. */
export const RECORDED_CALLS = {
  "spec-example.json": [],
  "genai-google-adk.json": ["math_agent tool calculator"],
  "genai-pydantic-ai.json": ["agent tool get_weather"],
  "openinference-smolagents.batches.json": ["search_agent tool web_search", "search_agent tool final_answer"],
  "openinference-claude-agent-sdk.json": [
    "ClaudeAgentSDK.query tool Agent",
    "ClaudeAgentSDK.query tool Agent",
    "research-specialist tool Bash",
    "research-specialist tool Bash",
    "ClaudeAgentSDK.query tool Agent",
    "math-specialist tool Bash",
  ],
  "openinference-openai-agents.json": [
    "coordinator tool ask_math_specialist",
    "math_specialist tool multiply_numbers",
    "math_specialist tool divide_numbers",
    "math_specialist tool divide_numbers",
  ],
  "openllmetry-openai-agents.json": [
    "coordinator tool ask_research_specialist",
    "research_specialist tool lookup_stock_price",
    "coordinator tool ask_math_specialist",
    "math_specialist tool multiply_numbers",
    "math_specialist tool multiply_numbers",
  ],
};
