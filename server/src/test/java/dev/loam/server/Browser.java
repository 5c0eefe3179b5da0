package dev.loam.server;

import java.io.File;
import java.time.Duration;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** A headless Chromium that draws in software. It needs chromium and chromedriver on the PATH. */
public final class Browser extends ChromeDriver {
    /** It accepts any certificate, as its user would the server's own. */
    public Browser(int width, int height) {
        super(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options(width, height));
        manage().timeouts().scriptTimeout(Duration.ofSeconds(90));
    }

    public static void eventually(ThrowingRunnable check) {
        Awaitility.await().atMost(Duration.ofSeconds(90)).ignoreExceptions().untilAsserted(check);
    }

    public WebElement find(String selector) {
        return findElement(By.cssSelector(selector));
    }

    public String text(String selector) {
        return find(selector).getText();
    }

    private static ChromeOptions options(int width, int height) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments("--headless", "--disable-gpu", "--enable-unsafe-swiftshader", "--disable-gpu-watchdog")
                .addArguments("--disable-quic", "--no-first-run", "--disable-sync", "--disable-component-update")
                .addArguments("--disable-background-networking", "--window-size=" + width + "," + height);
        options.setAcceptInsecureCerts(true);
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        return options;
    }

    private static File onPath(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH"));
    }
}
