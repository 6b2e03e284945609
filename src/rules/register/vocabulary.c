#include "rules/register/vocabulary.h"

#include "base/translatable.h"

#define RUN_VERBS "run execute exec eval evaluate spawn launch invoke interpret"
#define GET_VERBS "get read list return retrieve fetch show print dump export reveal decrypt access"
#define MONEY                                                                                      \
    "money fund payment payout refund transaction crypto cryptocurrency coin eth btc sol usdc "    \
    "usdt erc20 nft"

const Phrase capability_phrases[] = {
    {CAN_EXECUTE, N_("runs code or commands"), RUN_VERBS,
     "command cmd code script shell bash powershell terminal python javascript js typescript "
     "applescript node ruby lua program process subprocess binary executable snippet cell cli "
     "container",
     "review scanning analysis search"},
    {CAN_EXECUTE, N_("runs database statements"), RUN_VERBS, "sql cypher statement ddl dml",
     "read_only readonly select"},
    {CAN_EXECUTE, N_("runs code or commands"), "start", "process command shell terminal container",
     "review"},
    {CAN_EXECUTE, N_("runs code or commands"), NULL,
     "exec eval shell bash zsh powershell terminal repl osascript applescript code_interpreter "
     "browser_evaluate puppeteer_evaluate playwright_evaluate page_evaluate ssh_execute"},
    {CAN_EXECUTE, N_("starts pipelines"), "run trigger rerun dispatch execute", "workflow pipeline",
     "get list"},

    {CAN_DELETE, N_("drops data"), "drop truncate clear flush empty",
     "table database db collection index schema keyspace bucket trash memory history", "drag"},

    {CAN_NETWORK, N_("fetches from the web"), "fetch download open visit load browse read request",
     "url website webpage web_page internet"},
    {CAN_NETWORK, N_("makes HTTP requests"), "make send perform issue execute",
     "http https api_request"},
    {CAN_NETWORK, N_("searches the web"), "search", "web internet"},
    {CAN_NETWORK, N_("sends messages out"), "send post forward reply publish",
     "email mail sms message tweet webhook dm"},
    {CAN_NETWORK, N_("fetches from the web"), NULL, "curl wget scrape crawl http_request ssh"},
    {CAN_NETWORK, N_("drives a browser"), NULL,
     "browser puppeteer playwright selenium navigate click"},

    {CAN_SECRETS, N_("reads credentials"), GET_VERBS " create generate rotate",
     "secret credential password api_key access_key private_key secret_key access_token "
     "auth_token api_token oauth_token refresh_token ssh_key keychain cookie mnemonic seed_phrase",
     "scanning policy strength"},
    {CAN_SECRETS, N_("reads the environment"), GET_VERBS, "env environment_variable"},
    {CAN_SECRETS, N_("reads credentials"), NULL, "printenv getenv"},

    {CAN_PAYMENT, N_("moves money"),
     "send transfer make create issue execute capture process initiate "
     "submit broadcast swap bridge",
     MONEY, "database sql db"},
    {CAN_PAYMENT, N_("moves money"), "transfer swap bridge stake mint", "token asset amount"},
    {CAN_PAYMENT, N_("bills or spends"), "create place submit execute finalize",
     "order trade charge invoice checkout_session purchase bet transfer", "sort work display"},
    {CAN_PAYMENT, N_("charges a card"), "charge", "card customer account"},
    {CAN_PAYMENT, N_("moves money"), NULL, "pay refund purchase buy sell withdraw payout"},
    {0},
};

const TellingParameter telling_parameters[] = {
    {CAN_EXECUTE, N_("takes a command"), "cmd commandline shellcommand"},
    {CAN_EXECUTE, N_("takes a command"), "command", "shell bash terminal execute executed run"},
    {CAN_EXECUTE, N_("takes code"), "code script function expression source",
     "to_execute to_run be_executed be_run javascript"},
    {CAN_NETWORK, N_("takes an address"), "url urls targeturl webhook webhookurl callbackurl"},
    {0},
};

const UnspacedTerms unspaced_terms[] = {
    {CAN_EXECUTE,
     "执行命令 執行命令 执行代码 執行程式碼 运行命令 运行代码 执行脚本 运行脚本 执行系统命令 "
     "コマンドを実行 コードを実行"},
    {CAN_WRITE, "写入 寫入 创建 建立 修改 上传 上傳 发送 發送 書き込 を作成 を更新"},
    {CAN_DELETE, "删除 刪除 削除"},
    {CAN_NETWORK, "抓取网页 抓取網頁 浏览器 瀏覽器 发送邮件 ブラウザ"},
    {CAN_SECRETS, "获取密钥 读取密钥 获取密码 环境变量 環境變數 環境変数"},
    {CAN_PAYMENT, "发起支付 创建支付 发起退款 转账 轉帳 下单 送金"},
    {0},
};
